// Package leaktest fails a package's tests if they leave goroutines running.
package leaktest

import (
	"net/http"
	"testing"

	"go.uber.org/goleak"
)

// Main is the whole of a TestMain. It runs the tests, and then looks for goroutines that they left behind.
func Main(m *testing.M) { goleak.VerifyTestMain(closingIdle{m}) }

// closingIdle closes the default HTTP client's idle connections after the tests. They belong to no test.
type closingIdle struct{ m *testing.M }

func (c closingIdle) Run() int {
	defer http.DefaultClient.CloseIdleConnections()
	return c.m.Run()
}
