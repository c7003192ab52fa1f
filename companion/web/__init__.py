"""The browser as a host: the whole app under Pyodide. docs/web.md has the design."""
