package model_test

import (
	"testing"

	"github.com/purlin/purlin/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
