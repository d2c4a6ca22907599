package headline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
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

func TestOnlySomeLinesNameWork(t *testing.T) {
	for line, want := range map[string]bool{
		"exot": false, "181": false, "initial": false, "review feedback": false, "Address Bugbot comments on the ledger": false, "fix lint errors": false,
		"Implement the following plan": false, "/review 158": false, "https://github.com/acme/shop/pull/4": false, "fixup! Round refunds": false,
		"Round refunds": true, "fix the importer": true, "修复退款": true,
	} {
		assert.Equal(t, want, Names(line), line)
	}
}

func TestRequest(t *testing.T) {
	for prompt, want := range map[string]string{
		"Implement the following plan:\r\n\r\n# Plan: Round refunds\r\n## Context": "Round refunds",
		"# Gift cards implementation plan\nSteps":                                  "Gift cards",
		"You are a careful ledger expert.\nYour traits are patience and rigour.":   "",
		"{\"event\": \"refund\"}":                                                  "", "thanks\nnow the vouchers": "now the vouchers",
	} {
		assert.Equal(t, want, Request(prompt), prompt)
	}
}

func TestSpoken(t *testing.T) {
	for line, want := range map[string]string{
		"okay, can you round the refunds please?":                 "Round the refunds",
		"why is parseRetryAfter slow?":                            "Why is parseRetryAfter slow?",
		"parseRetryAfter drops dates":                             "parseRetryAfter drops dates",
		"let's read /home/dev/notes/tax.md":                       "Read tax.md",
		"/review https://github.com/acme/shop/pull/4 for leaks":   "PR #4 for leaks",
		"move the ledger to integer cents, because floats drift…": "Move the ledger to integer cents",
	} {
		assert.Equal(t, want, Spoken(line), line)
	}
}

func TestOfBranch(t *testing.T) {
	for branch, want := range map[string]string{
		"fix/refund-rounding": "Fix refund rounding", "dev/pay-221-gift_cards": "PAY-221: Gift cards", "20260206-secrets-redaction": "Secrets redaction",
		"claude/add-tax-rules-01Ab9XyZ": "Add tax rules", "feat/gift": "", "main": "", "patch-1": "", "more-fixes": "",
	} {
		assert.Equal(t, want, OfBranch(branch), branch)
	}
}

func TestOfCommits(t *testing.T) {
	commit := func(subject string, lines int32) *chroniclev1.Ref {
		return &chroniclev1.Ref{Kind: refs.Commit, Made: true, Title: subject, LineCount: lines}
	}
	first := []*chroniclev1.Ref{commit("wip", 900), commit("Store gift cards", 100), commit("review feedback", 900), commit("Validate card numbers", 150)}
	assert.Equal(t, "Store gift cards", OfCommits(first))
	assert.Equal(t, "Redeem cards at checkout", OfCommits(append(first, commit("Redeem cards at checkout", 400))))
}
