# `make deb` packs what `make install` installs.
.PHONY: deb
DEB = $(BUILD)/icc-wrap_$(VERSION)_$(shell dpkg --print-architecture).deb

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory -o all install DESTDIR='$(BUILD)/deb/debian/icc-wrap' PREFIX=/usr
	packaging/make_deb.sh $(BUILD)/deb $(VERSION) $(DEB)
	@echo 'Packed $(DEB)'
