package insights

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/insights/internal/savings"
	"github.com/chronicle/chronicle/services/insights/internal/tips"
)

func TestTheDocsListEveryRule(t *testing.T) {
	for page, habits := range map[string]map[string]string{"insights.md": tips.Habits(), "cost.md": savings.Habits()} {
		docs, err := os.ReadFile("../../docs/" + page)
		require.NoError(t, err)
		assert.NotEmpty(t, habits)
		for id := range habits {
			assert.True(t, strings.Contains(string(docs), "\n| `"+id+"` |"), "%s has no row for %s", page, id)
		}
	}
}
