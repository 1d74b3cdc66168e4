version: "2"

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
      # Imports point down this list. Tests may import from anywhere.
      rules:
        host:
          list-mode: lax
          files: ["${base-path}/host/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
        api:
          list-mode: lax
          files: ["${base-path}/api/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
            - { pkg: github.com/purlin/purlin/events }
            - { pkg: github.com/purlin/purlin/principals }
        workspace:
          list-mode: lax
          files: ["${base-path}/workspace/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
        functions:
          list-mode: lax
          files: ["${base-path}/functions/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
        entity:
          list-mode: lax
          files: ["${base-path}/entity/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
        events:
          list-mode: lax
          files: ["${base-path}/events/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
        principals:
          list-mode: lax
          files: ["${base-path}/principals/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
            - { pkg: github.com/purlin/purlin/events }
        settings:
          list-mode: lax
          files: ["${base-path}/settings/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
            - { pkg: github.com/purlin/purlin/events }
            - { pkg: github.com/purlin/purlin/principals }
        secrets:
          list-mode: lax
          files: ["${base-path}/secrets/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
            - { pkg: github.com/purlin/purlin/events }
            - { pkg: github.com/purlin/purlin/principals }
        migrations:
          list-mode: lax
          files: ["${base-path}/migrations/**", "!$test"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
            - { pkg: github.com/purlin/purlin/events }
            - { pkg: github.com/purlin/purlin/principals }
            - { pkg: github.com/purlin/purlin/secrets }
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**", "!$test", "!**/pgtest/**"]
          deny:
            - { pkg: github.com/purlin/purlin/cmd }
            - { pkg: github.com/purlin/purlin/host }
            - { pkg: github.com/purlin/purlin/api }
            - { pkg: github.com/purlin/purlin/workspace }
            - { pkg: github.com/purlin/purlin/functions }
            - { pkg: github.com/purlin/purlin/entity }
            - { pkg: github.com/purlin/purlin/events }
            - { pkg: github.com/purlin/purlin/principals }
            - { pkg: github.com/purlin/purlin/secrets }
            - { pkg: github.com/purlin/purlin/migrations }
        sdk: # A workspace builds it, so it stays small.
          list-mode: strict
          files: ["${base-path}/sdk/**", "!$test"]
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
