package query

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClauses(t *testing.T) {
	for text, want := range map[string]string{
		"the refunds":          "[[the]] [[refund]]",
		"refund Refunds":       "[[refund]]",
		`"rate limits" again`:  "[[rate limit]] [[again]]",
		"“rate limits”":        "[[rate limit]]",
		`"rate limits`:         "[[rate]] [[limit]]",
		"retryAfter":           "[[retryaft] [retri after]]",
		"PR 482 fix":           "[[pr 482] [pr#482] [#482]] [[fix]]",
		"#7":                   "[[pr#7] [issue#7] [#7]]",
		"commit D41F7A9C":      "[[sha#d41f7a9]]",
		"修复错误":                 "[[修 复]] [[复 错]] [[错 误]]",
		"title:x OR -y* (NOT)": "[[titl x]] [[or]] [[y]] [[not]]",
	} {
		q, err := Parse(text)
		require.NoError(t, err, text)
		var clauses []string
		for _, clause := range q.Clauses {
			clauses = append(clauses, fmt.Sprint(clause.Any))
		}
		assert.Equal(t, want, strings.Join(clauses, " "), text)
		assert.Equal(t, len(clauses) > 1, len(q.Whole) > 0, text)
	}
}

func TestRefusals(t *testing.T) {
	_, err := Parse(` "" ?! `)
	assert.ErrorContains(t, err, "no letters or digits")

	var long string
	for i := range MaxClauses + 1 {
		long += fmt.Sprintf("w%d ", i)
	}
	_, err = Parse(long)
	assert.ErrorContains(t, err, "the limit is 63")
	_, err = Parse(`"` + long + `"`)
	assert.NoError(t, err)
}
