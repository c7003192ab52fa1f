"""A page that only says something, where no screen can be shown. It loads no library."""

from html import escape

from companion.server.language import for_browser, html_attributes, request_language

_PAGE = """<!doctype html>
<html {language}>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tilesight</title>
<style>
  html {{ background: #f6f1e6; color: #1f2925; font: 22px/1.4 system-ui, sans-serif; }}
  @media (prefers-color-scheme: dark) {{ html {{ background: #111715; color: #ecefe8; }} }}
  body {{ max-width: 30em; margin: 20vh auto; padding: 0 1.5em; overflow-wrap: anywhere; }}
  p:first-child {{ font-weight: 600; }}
</style>
<body>{paragraphs}</body>
"""


def notice_page(*paragraphs: str) -> str:
    said = "".join(f"<p>{escape(for_browser(words))}</p>" for words in paragraphs)
    return _PAGE.format(language=html_attributes(request_language()), paragraphs=said)
