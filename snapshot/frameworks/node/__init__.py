"""JavaScript and TypeScript: routers, pages, HTTP clients and ORMs."""
