package facts

import (
	"testing"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func derived(command, output string, outcome chroniclev1.ToolOutcome) []*chroniclev1.Ref {
	turn := &chroniclev1.Turn{
		Repository: "acme/shop", Branch: "gift", Workspace: &chroniclev1.Workspace{Cwd: "/src/shop/api", Root: "/src/shop"},
		ToolCalls: []*chroniclev1.ToolCall{{Kind: chroniclev1.ToolKind_TOOL_KIND_SHELL, Command: command, Outcome: outcome, Evidence: &chroniclev1.Evidence{Output: output}}},
	}
	Derive(turn)
	return turn.GetRefs()
}

func TestOnlyACommitInTheRepositoryIsTheWork(t *testing.T) {
	for command, want := range map[string]int{
		"git commit -m x": 1, "cd .. && git commit -m x": 1, "git -C /src/shop.worktrees/tax commit -m x": 1, `cd "$ROOT" && git commit -m x`: 1,
		"cd /tmp/try && git commit -m x": 0, "git -C /src/other commit -m x": 0, "D=$(mktemp -d); cd $D; git commit -m x": 0,
		"mkdir try && cd try && git init && git commit -m x": 0, "git rebase --continue": 0,
	} {
		assert.Len(t, derived(command, "[main 3ac3f6b] x", succeeded), want, command)
	}
	assert.Empty(t, derived("git cherry-pick 9f3c2ab", "[main 3ac3f6b] x\n Author: Other <other@example.com>", succeeded))
}

func TestABranchsOwnPullRequestIsRecognised(t *testing.T) {
	const link = "https://github.com/acme/shop/pull/7"
	viewed := `{"number":7,"state":"OPEN"}`
	assert.Equal(t, "gift", derived("gh pr view --json number,state", viewed, succeeded)[0].GetBranch())
	assert.Empty(t, derived("gh pr view 7 --json number,state", viewed, succeeded)[0].GetBranch())

	refused := derived("gh pr create --fill", `a pull request for branch "gift" into branch "main" already exists:`+"\n"+link, failed)[0]
	assert.Equal(t, []any{"gift", open, false}, []any{refused.GetBranch(), refused.GetState(), refused.GetMade()})
}
