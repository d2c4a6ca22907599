package link

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseMerge(t *testing.T) {
	for message, want := range map[string][3]string{
		"Merge pull request #12 from acme/dev/gift\n\nGift cards\nand more":                {"12", "dev/gift", "Gift cards"},
		"Gift cards (#12)\n\n* wip":                                                        {"12", "", "Gift cards"},
		"Merge branch 'gift' into 'main'\n\nGift cards\n\nSee merge request acme/shop!12":  {"12", "gift", "Gift cards"},
		"Merge branch 'gift' into 'main'\n\nSee merge request acme/shop!12":                {"12", "gift", ""},
		"Merged PR 12: Gift cards":                                                         {"12", "", "Gift cards"},
		"Merged in gift (pull request #12)\n\nGift cards":                                  {"12", "gift", "Gift cards"},
		"Merge pull request 'Gift cards' (#12) from gift into main":                        {"12", "gift", "Gift cards"},
		"Merge remote-tracking branch 'origin/main' into gift\n\n# Conflicts:\n#\tshop.go": {"", "main", ""},
		"Fix #12 in the ledger":                                                            {},
	} {
		subject, body, _ := strings.Cut(message, "\n\n")
		got := ParseMerge(subject, body)
		assert.Equal(t, want, [3]string{got.GetNumber(), got.GetBranch(), got.GetTitle()}, message)
	}
}
