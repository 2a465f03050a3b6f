"""One file a notion, or a family of them."""
