package elastic

import (
	"testing"

	"github.com/chronicle/chronicle/internal/testing/leaktest"
)

func TestMain(m *testing.M) { leaktest.Main(m) }
