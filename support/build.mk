# How to link libopcodes.
library_path = $(filter /%,$(shell $(CC) $(LDFLAGS) -print-file-name=$(1)))
# Debian's plain libopcodes knows only the machine's own CPU.
OPCODES_LIB ?= -lopcodes$(if $(call library_path,libopcodes-multiarch.so),-multiarch)
# The name to load it by. There is none if the linker finds an archive first, which is all that
# binutils installs unasked.
OPCODES_LIBRARY = $(shell probe=$$(mktemp) && \
	$(CC) $(LDFLAGS) -shared -nostdlib -Wl,--no-as-needed $(OPCODES_LIB) -o $$probe && \
	objdump -p $$probe | sed -n 's/^ *NEEDED *\(libopcodes\)/\1/p'; rm -f $$probe)
# What an archive needs in turn depends on its version, and on how it was configured.
OPCODES_LIBS = $(OPCODES_LIB) $(if $(OPCODES_LIBRARY),,-lbfd $(foreach name,sframe zstd z, \
	$(if $(call library_path,lib$(name).so)$(call library_path,lib$(name).a),-l$(name))))
