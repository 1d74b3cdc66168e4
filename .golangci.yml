version: "2"

run:
  build-tags: [soak]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilnil
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
    depguard:
      rules:
        sdk: # A workspace builds it, so it stays small.
          list-mode: strict
          files: ["${base-path}/sdk/**", "!$test", "!${base-path}/sdk/actor/pgstore/**"]
          allow: [$gostd, github.com/google/uuid, github.com/shopspring/decimal, github.com/purlin/purlin/sdk]
  exclusions:
    generated: lax
    rules:
      - path: ^bench/ # A short-lived command, in which nothing is cancelled.
        linters: [noctx]
      - path: _test\.go
        text: dot.imports|ST1001
      - path: _test\.go
        linters: [errcheck]
        source: defer .*\.Close\(\)

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/purlin/purlin]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
