"""Go: routers, HTTP clients and GORM."""
