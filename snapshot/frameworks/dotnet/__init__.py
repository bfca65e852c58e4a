"""ASP.NET Core and Entity Framework Core."""
