module github.com/purlin/purlin/bench/river

go 1.27.0

require (
	github.com/jackc/pgx/v5 v5.14.1
	github.com/riverqueue/river v0.52.0
	github.com/riverqueue/river/riverdriver/riverpgxv5 v0.52.0
)

require (
	github.com/jackc/pgpassfile v1.0.0 // indirect
	github.com/jackc/pgservicefile v0.0.0-20240606120523-5a60cdf6a761 // indirect
	github.com/jackc/puddle/v2 v2.2.4 // indirect
	github.com/riverqueue/river/riverdriver v0.52.0 // indirect
	github.com/riverqueue/river/rivershared v0.52.0 // indirect
	github.com/riverqueue/river/rivertype v0.52.0 // indirect
	github.com/tidwall/gjson v1.22.4 // indirect
	github.com/tidwall/match v1.2.3 // indirect
	github.com/tidwall/pretty v1.4.0 // indirect
	github.com/tidwall/sjson v1.2.14 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)
