"""Ruby on Rails: routes, the filters of controllers, and tables."""
