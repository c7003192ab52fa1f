"""Build the site into dist/web."""

from installers.web.site import SITE, build, weigh

build(SITE)
to_the_pad, in_all = weigh(SITE)
print(f"{SITE}: {to_the_pad / 1e6:.1f} MB up to the pad, {in_all / 1e6:.1f} MB in all, gzipped")
