"""From LaTeX to atoms: what TeX would set, with one spelling for each sign and the brackets paired."""
