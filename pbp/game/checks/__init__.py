"""The check: asked for, given options, approved and rolled."""
