"""PHP: Laravel."""
