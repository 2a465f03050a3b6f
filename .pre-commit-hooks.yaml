- id: chalkcheck
  name: chalkcheck
  description: Check the mathematics in notes and scripts against chalkcheck.lock.
  language: python
  entry: chalkcheck check
  # A changed macro or lemma can break a step in any file, so the hook checks them all. The cache keeps it quick.
  args: ["."]
  pass_filenames: false
  verbose: true  # Otherwise pre-commit hides the warnings of a check that passes.
  files: '(?i)(\.(tex|sty|cls|md|markdown|qmd|rmd|ipynb|txt|py|ya?ml|html|js)|(^|/)(chalkcheck\.(lock|toml)|pyproject\.toml))$'
