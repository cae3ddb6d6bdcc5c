#!/bin/bash
# Usage: make_deb.sh FOLDER VERSION OUTPUT
# Packs the installed tree in FOLDER/debian/icc-wrap, which is where dpkg's tools look for it.
set -euo pipefail
umask 022

here=$(realpath "$(dirname "$0")")
version=$2
output=$(realpath "$3")
# The same sources give the same package.
: "${SOURCE_DATE_EPOCH:=$(git -C "$here" log -1 --format=%ct 2>/dev/null || date +%s)}"
export SOURCE_DATE_EPOCH
cd "$1"
tree=debian/icc-wrap

cp "$here/control" debian/
cat >debian/changelog <<END
icc-wrap ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -uR -d "@$SOURCE_DATE_EPOCH")
END
install -D -m 644 -t $tree/usr/share/doc/icc-wrap debian/changelog "$here/copyright"
install -D -m 644 "$here/lintian-overrides" $tree/usr/share/lintian/overrides/icc-wrap
gzip -9n $tree/usr/share/doc/icc-wrap/changelog $tree/usr/share/man/man1/*
find $tree/usr/bin -type l -printf '%f\n' | while read -r name; do
    ln -s icc-wrap.1.gz "$tree/usr/share/man/man1/$name.1.gz"
done
# The file names no CPU.
mv $tree/usr/lib/pkgconfig $tree/usr/share/

# Not the runtime's objects: they are linked into programs, and need their symbols.
mapfile -t programs < <(find $tree/usr/bin $tree/usr/lib/icc-wrap/*.so -type f)
strip --strip-unneeded --remove-section=.comment "${programs[@]}"
chmod 644 $tree/usr/lib/icc-wrap/*.so

mkdir $tree/DEBIAN
# The rewriter loads libopcodes late, unseen by this. But icc-report is linked with the same one.
dpkg-shlibdeps --warnings=0 "${programs[@]}"
dpkg-gencontrol -P$tree
(cd $tree && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
chmod -R u+w,go=rX $tree
dpkg-deb --root-owner-group --build $tree "$output" >/dev/null
