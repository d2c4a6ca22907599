// Package elastictest gives a test indices of its own on the real engine.
package elastictest

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/testing/enginetest"
)

// Settings returns settings with a new index prefix, whose indices are deleted when the test ends.
func Settings(t testing.TB) config.Elasticsearch {
	engine := enginetest.Elasticsearch(t)
	settings := config.Elasticsearch{URL: []string{engine}, IndexPrefix: "test-" + strings.ToLower(rand.Text())}
	t.Cleanup(func() {
		for _, index := range Indices(t, settings) {
			call(t, http.MethodDelete, index, new(any))
		}
	})
	return settings
}

// Indices returns the names of the indices that have the settings' prefix.
func Indices(t testing.TB, settings config.Elasticsearch) []string {
	var indices map[string]any
	call(t, http.MethodGet, settings.IndexPrefix+"-*/_alias", &indices)
	return slices.Sorted(maps.Keys(indices))
}

func call(t testing.TB, method, path string, reply any) {
	request, err := http.NewRequest(method, enginetest.Elasticsearch(t)+"/"+path, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(reply))
}
