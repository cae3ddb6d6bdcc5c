.PHONY: test-deb

test-deb: deb
	@BUILD='$(abspath $(BUILD))' DEB='$(abspath $(DEB))' bats tests/deb/deb.bats
