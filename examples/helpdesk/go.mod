module workspace

go 1.27.0

require (
	github.com/google/uuid v1.6.0
	github.com/purlin/purlin v0.0.0
	github.com/shopspring/decimal v1.6.0
)

// For editors and linters. A host builds against the SDK that it embeds.
replace github.com/purlin/purlin => ../..
