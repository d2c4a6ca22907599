package extract

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSessionID(t *testing.T) {
	assert.Equal(t, "7a2f-b_c.d", SessionID("7a2f-b_c.d"))
	for _, name := range []string{"", "-rf", "../x", "a b", "é", strings.Repeat("a", 129)} {
		assert.Regexp(t, "^[0-9a-f]{32}$", SessionID(name), name)
		assert.NotEqual(t, SessionID(name), SessionID(name+"!"))
	}
}
