module github.com/purlin/purlin/bench

go 1.26.0
