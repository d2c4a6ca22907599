package insights

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/services/insights/internal/advice"
)

func TestTheDocsListEveryRule(t *testing.T) {
	id := regexp.MustCompile(`(?:Id: |\.tip\()"([a-z-]+)"`)
	for folder, page := range map[string]string{"tips": "insights.md", "savings": "cost.md"} {
		docs, err := os.ReadFile("../../docs/" + page)
		require.NoError(t, err)
		files, err := filepath.Glob("internal/" + folder + "/*.go")
		require.NoError(t, err)
		var inCode []string
		for _, file := range files {
			source, err := os.ReadFile(file)
			require.NoError(t, err)
			for _, match := range id.FindAllStringSubmatch(string(source), -1) {
				inCode = append(inCode, match[1])
			}
		}
		assert.NotEmpty(t, inCode)
		for _, rule := range inCode {
			assert.True(t, strings.Contains(string(docs), "\n| `"+rule+"` |"), "%s has no row for %s", page, rule)
			assert.NotEmpty(t, advice.Habits[rule], "%s is not in advice.Habits", rule)
		}
	}
}
