package headline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSubstantial(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "continue": false, "OK, commit it and push!": false, "let’s go": false, "/clear": false, "继续": false, "wip": false,
		"continue the importer": true, "/review the ledger": true, "/etc/hosts": true, "修复退款": true, "fix #482": true,
	} {
		assert.Equal(t, want, Substantial(text), text)
	}
}

func TestOf(t *testing.T) {
	long := strings.Repeat("refund ", 20)
	for prompt, want := range map[string]string{
		"hi\r\n\r\n##  Round   refunds:\r\nmore":   "Round refunds",
		"```\npanic: nil map\n```\nWhy the panic?": "Why the panic?",
		"continue": "continue",
		"Round the refunds in the ledger. " + long: "Round the refunds in the ledger",
		long:                     strings.TrimSpace(long[:14*len("refund ")]) + "…",
		strings.Repeat("é", 150): strings.Repeat("é", 99) + "…",
	} {
		assert.Equal(t, want, Of(prompt), prompt)
	}
}
