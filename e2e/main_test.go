// Package e2e tests the built program from outside, on real engines.
package e2e

import (
	"os"
	"testing"

	"github.com/chronicle/chronicle/e2e/cluster"
)

func TestMain(m *testing.M) { os.Exit(cluster.Main(m)) }
