"""LaTeX and Markdown, read into steps."""
