// Package enginetest tells tests where the real engines are. scripts/engines.sh starts them.
//
// The engines are shared by all the tests that are running, so each test must keep to an index
// prefix or keys of its own.
package enginetest

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Elasticsearch returns the URL of an Elasticsearch or OpenSearch. Without one it skips the test,
// or fails it if CI is set.
func Elasticsearch(t testing.TB) string {
	t.Helper()
	return locate(t, "CHRONICLE_TEST_ELASTICSEARCH")
}

// Redis returns the redis:// URL of a Redis. Without one it skips the test, or fails it if CI is set.
func Redis(t testing.TB) string {
	t.Helper()
	return locate(t, "CHRONICLE_TEST_REDIS")
}

// Python returns the path of an interpreter that has the example's requirements, on the same terms.
func Python(t testing.TB) string {
	t.Helper()
	return locate(t, "CHRONICLE_TEST_PYTHON")
}

func locate(t testing.TB, variable string) string {
	t.Helper()
	if url := os.Getenv(variable); url != "" {
		return url
	}
	Lacking(t, variable+" is not set; run the tests with `make test`")
	return ""
}

// Program returns the path of a program on the PATH, on the same terms.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacking(t, name+" is not installed; .ci/run shows where to get it")
	}
	return path
}

// Lacking skips a test loudly for want of something, or fails it if CI is set.
func Lacking(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	// go test hides the output of a package that passes, so the notice also goes where
	// scripts/engines.sh will find it and print it last.
	notice := fmt.Sprintf("SKIPPED %s: %s\n", t.Name(), reason)
	fmt.Fprint(os.Stderr, notice)
	if list, err := os.OpenFile(os.Getenv("CHRONICLE_TEST_SKIPS"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprint(list, notice)
		list.Close()
	}
	t.SkipNow()
}
