version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: var-naming
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
