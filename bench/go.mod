module github.com/purlin/purlin/bench

go 1.27.0
