"""Prose about a project: analyses of turns, descriptions of components and explanations of selections."""
