package laptop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/client/git/journal"
	"github.com/chronicle/chronicle/client/git/tracker"
	"github.com/chronicle/chronicle/client/indexer"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
	"github.com/chronicle/chronicle/internal/testing/gittest"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

const (
	hour      = time.Hour
	colleague = "--author=Other <other@example.com>"
)

var code = logtest.Code

// A workplace is a desk with a clone, and the warnings that were given at it.
type workplace struct {
	*desk
	repo   gittest.Repo
	warned []string
}

func newWorkplace(t *testing.T) *workplace {
	w := &workplace{desk: newDesk(t)}
	w.repo = gittest.New(t, filepath.Join(w.Machine.Home, "shop"))
	w.Warn = func(format string, args ...any) { w.warned = append(w.warned, fmt.Sprintf(format, args...)) }
	return w
}

// agentWrites has an agent write a file of the clone, and leaves its log.
func (w *workplace) agentWrites(ago time.Duration, name, text string) *logtest.Log {
	log := logtest.In(w.repo.Dir, w.repo.Git("branch", "--show-current"), ago).Turn("can you have a look?", "Done.").Create(w.repo.Path(name), text)
	log.Write(w.T, w.Machine.Home)
	w.repo.Write(name, text)
	return log
}

func (w *workplace) refreshed(use func(*Laptop)) {
	w.Helper()
	w.with(func(l *Laptop) {
		_, err := l.Refresh(w.Context())
		require.NoError(w, err)
		use(l)
	})
}

// standup returns a line for each item, as of some time ago.
func (w *workplace) standup(ago time.Duration) (lines []string) {
	w.Helper()
	request := &chroniclev1.GetStandupRequest{Since: "3d"}
	if ago > 0 {
		request.Until = time.Now().Add(-ago).Format(time.RFC3339)
	}
	w.refreshed(func(l *Laptop) {
		standup, err := chroniclev1.NewInsightsServiceClient(l.Local()).GetStandup(w.Context(), request)
		require.NoError(w, err)
		for _, item := range standup.GetItems() {
			status := strings.ToLower(strings.TrimPrefix(item.GetStatus().String(), "WORK_STATUS_"))
			lines = append(lines, strings.Join([]string{status, item.GetBranch(), item.GetReason()}, " | "))
		}
	})
	return lines
}

func (w *workplace) session(log *logtest.Log) (session *chroniclev1.Session) {
	w.Helper()
	w.refreshed(func(l *Laptop) {
		got, err := chroniclev1.NewSearchServiceClient(l.Local()).GetSession(w.Context(), &chroniclev1.GetSessionRequest{Id: log.ID})
		require.NoError(w, err)
		session = got.GetSession()
	})
	return session
}

func (w *workplace) commits(log *logtest.Log) (shas []string) {
	w.Helper()
	for _, ref := range w.session(log).GetRefs() {
		if ref.GetKind() == refs.Commit && ref.GetMade() {
			shas = append(shas, ref.GetValue())
		}
	}
	return shas
}

func TestWorkIsFollowedFromAnEditToItsMerge(t *testing.T) {
	w := newWorkplace(t)
	log := w.agentWrites(9*hour, "gift.go", code("gift"))
	assert.Equal(t, []string{"in_progress | main | uncommitted edits"}, w.standup(0))

	w.repo.Git("switch", "--quiet", "--create", "feat/gift")
	sha := w.repo.Ago(7 * hour).Commit("Show gift card balances")
	assert.Equal(t, []string{"done | feat/gift | 1 commit"}, w.standup(0))
	assert.Equal(t, "Show gift card balances", w.session(log).GetTitle())

	w.repo.Ago(5*hour).Git("update-ref", "--create-reflog", "-m", "update by push", "refs/remotes/origin/feat/gift", sha)
	assert.Equal(t, []string{"done | feat/gift | 1 commit, pushed"}, w.standup(0))

	w.repo.Git("switch", "--quiet", "main")
	w.repo.Ago(3*hour).Git("merge", "--no-ff", "--message", "Merge pull request #12 from acme/feat/gift\n\nGift cards", "feat/gift")
	w.repo.Git("branch", "--delete", "feat/gift")
	w.repo.Git("update-ref", "-d", "refs/remotes/origin/feat/gift")
	for ago, want := range map[time.Duration]string{
		0:        "done | feat/gift | PR #12 merged · 1 commit",
		4 * hour: "done | feat/gift | 1 commit, pushed",
		6 * hour: "done | feat/gift | 1 commit",
		8 * hour: "in_progress | feat/gift | uncommitted edits",
	} {
		assert.Equal(t, []string{want}, w.standup(ago), "as of %s ago", ago)
	}
	w.refreshed(func(l *Laptop) {
		cost, err := chroniclev1.NewInsightsServiceClient(l.Local()).GetCost(t.Context(), &chroniclev1.GetCostRequest{By: "pr"})
		require.NoError(t, err)
		assert.Equal(t, "acme/shop#12", cost.GetRows()[0].GetKey())
	})
	assert.Empty(t, w.warned)
}

func TestCopiesOfAChangeCountOnce(t *testing.T) {
	for name, c := range map[string]struct {
		rewrite func(gittest.Repo) (sha string)
		want    string
	}{
		"amended": {func(r gittest.Repo) string { return r.Commit("Reworded", "--amend") }, "done | gift | 1 commit"},
		"rebased": {func(r gittest.Repo) string {
			r.Git("rebase", "main")
			return r.Git("rev-parse", "HEAD")
		}, "done | gift | 1 commit"},
		"made anew": {func(r gittest.Repo) string {
			r.Git("reset", "--soft", "HEAD~")
			return r.Commit("Again")
		}, "done | gift | 1 commit"},
		"merged by rebasing": {func(r gittest.Repo) string {
			r.Git("switch", "main")
			r.Git("cherry-pick", "gift")
			r.Git("branch", "-D", "gift")
			return r.Git("rev-parse", "HEAD")
		}, "done | gift | 1 commit, merged"},
		"squashed by the forge": {func(r gittest.Repo) string {
			original := r.Git("rev-parse", "HEAD")
			r.Git("switch", "main")
			r.Git("merge", "--squash", "gift")
			r.Git("reset", "--hard", r.Git("commit-tree", r.Git("write-tree"), "-p", "main", "-m", "Gift cards (#7)"))
			r.Git("branch", "-D", "gift")
			return original
		}, "done | gift | PR #7 merged · 1 commit"},
	} {
		for _, lookedBefore := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", lookedBefore), func(t *testing.T) {
				t.Parallel()
				w := newWorkplace(t)
				w.repo.Git("branch", "gift")
				w.repo.Write("tax.go", code("tax")).Ago(8*hour).Commit("Add tax", colleague)
				w.repo.Git("switch", "--quiet", "gift")
				log := w.agentWrites(6*hour, "gift.go", code("gift"))
				if first := w.repo.Ago(5 * hour).Commit("Add gift cards"); lookedBefore {
					assert.Equal(t, []string{first}, w.commits(log))
				}
				sha := c.rewrite(w.repo.Ago(hour))
				assert.Equal(t, []string{sha}, w.commits(log))
				assert.Equal(t, []string{c.want}, w.standup(0))
			})
		}
	}
}

func TestACommitIsKnownByItsContentsWhoeverSignsIt(t *testing.T) {
	w := newWorkplace(t)
	log := w.agentWrites(6*hour, "gift.go", code("gift"))
	formatted := strings.NewReplacer("\t", "    ", "\n", ";\r\n").Replace(code("gift"))
	sha := w.repo.Write("gift.go", "\ufeff"+formatted).Ago(5*hour).Commit("Add gift cards", "--author=D. Ev <home@example.org>")
	assert.Equal(t, []string{sha}, w.commits(log))
}

func TestOtherCommitsAreNotTheWork(t *testing.T) {
	const common = "\tif err := validateRequest(ctx, request); err != nil {\n"
	w := newWorkplace(t)
	w.repo.Git("switch", "--quiet", "--create", "theirs")
	w.repo.Write("tax.go", code("tax")).Ago(20*hour).Commit("Add tax", colleague)
	w.repo.Git("switch", "--quiet", "main")
	w.repo.Git("reflog", "expire", "--expire=all", "--all") // as if it had been fetched
	log := w.agentWrites(6*hour, "gift.go", code("gift")+common)
	own := w.repo.Ago(5 * hour).Commit("Add gift cards")
	w.repo.Write("gift.go", code("gift")+common+code("other")+common).Ago(4 * hour).Commit("Only the same common line")

	// The agent writes the colleague's lines again as it resolves a conflict.
	rebasing := logtest.In(w.repo.Dir, "theirs", 3*hour).Turn("rebase it", "Done.").Create(w.repo.Path("tax.go"), code("tax"))
	w.repo.Ago(3*hour-time.Minute).Git("rebase", "main", "theirs")
	rebasing.Shell("git rebase --continue", fmt.Sprintf("[detached HEAD %s] Add tax\n Author: Other <other@example.com>", w.repo.Git("rev-parse", "--short", "HEAD")), 0).
		Shell("cd $(mktemp -d) && git init && git commit -m initial", "[main (root-commit) 3ac3f6b] initial", 0).Write(t, w.Machine.Home)

	// Another tool keeps snapshots on a branch with no common history.
	w.repo.Git("branch", "snapshots", w.repo.Ago(hour).Git("commit-tree", "HEAD^{tree}", "-m", "snapshot"))
	assert.Equal(t, []string{own}, w.commits(log))
	assert.Empty(t, w.commits(rebasing))
}

func TestWhatWasNotKeptLeavesNothingOpen(t *testing.T) {
	for name, undo := range map[string]func(gittest.Repo){
		"deleted": func(r gittest.Repo) { require.NoError(t, os.Remove(r.Path("try.go"))) },
		"ignored": func(r gittest.Repo) { r.Write(".gitignore", "try.go\n").Commit("Ignore", "--quiet") },
	} {
		w := newWorkplace(t)
		w.agentWrites(hour, "try.go", code("try"))
		assert.Equal(t, []string{"in_progress | main | uncommitted edits"}, w.standup(0), name)
		undo(w.repo)
		assert.Equal(t, []string{"explored | main | 1 prompt, no edit kept"}, w.standup(0), name)
	}
	w := newWorkplace(t)
	w.agentWrites(hour, "README.md", code("readme"))
	w.repo.Git("stash")
	assert.Equal(t, []string{"explored | main | 1 prompt, no edit kept"}, w.standup(0))
	w.repo.Git("stash", "pop")
	assert.Equal(t, []string{"in_progress | main | uncommitted edits"}, w.standup(0))
}

func TestFingerprintsOutliveTheLogAndGoWithTheSession(t *testing.T) {
	w := newWorkplace(t)
	log, pruned := w.agentWrites(6*hour, "giftcard.go", code("gift")), w.agentWrites(4*hour, "tax.go", code("tax"))
	w.reindex(ReindexOptions{})
	assert.NotContains(t, w.stored(), "halfEven")
	w.expire(pruned)
	sha := w.repo.Ago(hour).Commit("Add both")
	assert.Equal(t, []string{sha}, w.commits(pruned))

	recorded := func() []string {
		j, err := journal.Open(t.Context(), w.Settings.Home)
		require.NoError(t, err)
		defer j.Close()
		ids, err := j.SessionIDs(t.Context())
		require.NoError(t, err)
		return ids
	}
	w.delete(log.ID)
	assert.Equal(t, []string{pruned.ID}, recorded())
	w.reindex(ReindexOptions{Force: true, Prune: true})
	assert.Empty(t, recorded())
}

func TestARemovedWorkingTreeKeepsItsRepository(t *testing.T) {
	w := newWorkplace(t)
	elsewhere := filepath.Join(w.Machine.Home, "trees", "tax")
	w.repo.Git("worktree", "add", "--quiet", "-b", "tax", elsewhere)
	seen := logtest.In(elsewhere, "tax", 5*hour).Turn("Add sales tax", "Done.")
	seen.Write(t, w.Machine.Home)
	w.reindex(ReindexOptions{})
	w.repo.Git("worktree", "remove", elsewhere)

	unseen := filepath.Join(w.Machine.Home, "never-seen")
	w.repo.Write("gift.go", code("gift")).Ago(2 * hour).Commit("Add gift cards")
	for name, log := range map[string]*logtest.Log{
		"removed after the import": seen.Turn("Thanks", "Done."),
		"another session in it":    logtest.In(elsewhere, "tax", 4*hour).Turn("And VAT?", "Done."),
		"inside the clone":         logtest.In(w.repo.Path(".worktrees/one"), "one", 4*hour).Turn("Look", "Done."),
		"beside the clone":         logtest.In(w.repo.Dir+".worktrees/two", "two", 4*hour).Turn("Look", "Done."),
		"known by its commit":      logtest.In(unseen, "gift", 3*hour).Turn("Add it", "Done.").Create(filepath.Join(unseen, "gift.go"), code("gift")),
	} {
		log.Write(t, w.Machine.Home)
		assert.Equal(t, "acme/shop", w.session(log).GetRepository(), name)
	}
}

func TestAPullRequestFromAForkIsUpstreams(t *testing.T) {
	w := newWorkplace(t)
	w.repo.Git("remote", "add", "upstream", "https://github.com/origin-org/shop.git")
	w.repo.Git("switch", "--quiet", "--create", "gift")
	w.agentWrites(6*hour, "gift.go", code("gift"))
	w.repo.Ago(5 * hour).Commit("Add gift cards")
	merge := w.repo.Ago(hour).Git("commit-tree", "gift^{tree}", "-p", "main", "-p", "gift", "-m", "Merge pull request #3 from acme/gift")
	w.repo.Git("update-ref", "refs/remotes/upstream/main", merge)
	assert.Equal(t, []string{"done | gift | PR origin-org/shop#3 merged · 1 commit"}, w.standup(0))
}

func TestReadingRunsNothingAndChangesNothing(t *testing.T) {
	w := newWorkplace(t)
	log := w.agentWrites(6*hour, "gift.go", code("gift"))
	sha := w.repo.Ago(5 * hour).Commit("Add gift cards")
	w.agentWrites(hour, "gift.go", code("gift")+code("more"))
	w.agentWrites(hour, "new.go", code("new"))
	w.repo.Write(".git/info/attributes", "* filter=mark diff=mark merge=mark\n")
	ran := filepath.Join(w.Machine.Home, "ran")
	for _, key := range strings.Fields("core.fsmonitor core.pager diff.external diff.mark.command diff.mark.textconv filter.mark.clean filter.mark.smudge gpg.program") {
		w.repo.Git("config", key, "touch "+ran+"; true")
	}
	listing := func() (all []string) {
		require.NoError(t, filepath.Walk(w.repo.Dir, func(path string, info os.FileInfo, err error) error {
			all = append(all, fmt.Sprint(path, info.ModTime()))
			return err
		}))
		return all
	}
	before := listing()
	assert.Equal(t, []string{sha}, w.commits(log))
	assert.Len(t, w.blame("gift.go"), 2)
	assert.NoFileExists(t, ran)
	assert.Equal(t, before, listing())
}

func TestACloneThatCannotBeReadCostsANotice(t *testing.T) {
	const unknown = "in_progress | main | edited; no commit seen"
	start := func(t *testing.T) *workplace {
		w := newWorkplace(t)
		w.agentWrites(6*hour, "gift.go", code("gift"))
		w.repo.Ago(5 * hour).Commit("Add gift cards")
		return w
	}
	t.Run("no git", func(t *testing.T) {
		w, path := start(t), os.Getenv("PATH")
		t.Setenv("PATH", "")
		assert.Equal(t, []string{unknown}, w.standup(0))
		assert.Contains(t, w.warned[0], "git is not installed")
		t.Setenv("PATH", path)
		w.reindex(ReindexOptions{})
		assert.Equal(t, []string{"done | main | 1 commit"}, w.standup(0))
	})
	t.Run("a git that hangs", func(t *testing.T) {
		w, bin := start(t), t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\necho >>"+bin+"/runs\nexec sleep 600\n"), 0o700))
		t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
		w.with(func(l *Laptop) {
			_, err := l.indexer.Run(t.Context(), indexer.Options{})
			require.NoError(t, err)
			l.readGit(t.Context(), tracker.Options{Patience: 500 * time.Millisecond})
		})
		assert.Equal(t, []string{unknown}, w.standup(0))
		assert.Contains(t, w.warned[0], "git is slow")
		runs, _ := os.ReadFile(filepath.Join(bin, "runs"))
		assert.LessOrEqual(t, len(runs), 1, "it is left alone for a while")
	})
	t.Run("broken", func(t *testing.T) {
		w := start(t)
		require.NoError(t, os.RemoveAll(w.repo.Path(".git/objects")))
		assert.Equal(t, []string{unknown}, w.standup(0))
		assert.Contains(t, w.warned[0], "git cannot read")
	})
	t.Run("a damaged journal", func(t *testing.T) {
		w := start(t)
		w.reindex(ReindexOptions{})
		require.NoError(t, os.WriteFile(journal.Path(w.Settings.Home), []byte(strings.Repeat("not a database", 100)), 0o600))
		assert.Equal(t, []string{"done | main | 1 commit"}, w.standup(0))
		assert.Contains(t, w.warned[0], "reindex --force")
		w.reindex(ReindexOptions{Force: true})
		assert.Equal(t, []string{"1-4|Add gift cards|can you have a look?|0"}, w.blame("gift.go"))
	})
	t.Run("shallow", func(t *testing.T) {
		w := start(t)
		w.repo.Write("tax.go", code("tax")).Ago(hour).Commit("Add tax", colleague)
		w.repo.Write(".git/shallow", w.repo.Git("rev-parse", "HEAD")+"\n").Git("reflog", "expire", "--expire=all", "--all")
		assert.Equal(t, []string{unknown}, w.standup(0))
		assert.Contains(t, w.warned[0], "shallow clone")
	})
}
