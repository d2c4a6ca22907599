package elastic

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/services/search/internal/store/elastic/elastictest"
)

func TestARefusedIndexComesWithTheEnginesReason(t *testing.T) {
	settings := elastictest.Settings(t)
	settings.Shards = 5000
	_, err := Open(t.Context(), settings)
	assert.ErrorContains(t, err, "index.number_of_shards")

	newProxy(t, &settings).set(func(w http.ResponseWriter, r *http.Request, _ string) bool {
		if r.Method == http.MethodPut {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"error":{"type":"illegal_argument_exception","reason":"Settings [index.number_of_shards] are not available when running in serverless mode"}}`)
		}
		return r.Method == http.MethodPut
	})
	_, err = Open(t.Context(), settings)
	assert.ErrorContains(t, err, "cannot run on Elastic Cloud Serverless")
}
