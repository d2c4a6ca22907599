package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/session/refs"
)

const (
	draft  = chroniclev1.PullRequestState_PULL_REQUEST_STATE_DRAFT
	open   = chroniclev1.PullRequestState_PULL_REQUEST_STATE_OPEN
	merged = chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED
	closed = chroniclev1.PullRequestState_PULL_REQUEST_STATE_CLOSED
)

var (
	states = map[string]chroniclev1.PullRequestState{"draft": draft, "open": open, "merged": merged, "closed": closed}
	// reported is how gh confirms an act: "✓ Squashed and merged pull request acme/shop#482 (Title)".
	reported = regexp.MustCompile(`(?im)(?:pull request|issue) ([\w.-]+/[\w.-]+)?#(\d{1,9})(?: \((.*)\)\r?$)?`)
	// alreadyOpen is how gh refuses to open a second pull request from a branch.
	alreadyOpen = regexp.MustCompile(`a pull request for branch "(?:[^":]+:)?([^"]+)" into branch "[^"]+" already exists`)
	// viewed is a line of `gh pr view`.
	viewed = regexp.MustCompile(`(?m)^(title|state|number|url):\t([^\r\n]*)`)
)

// forge reads a call of gh, glab or az.
func (d *deriver) forge(call *chroniclev1.ToolCall, c shell.Command, output string) {
	operands := c.Operands()
	if c.Program == "az" {
		operands = operands[1:]
	}
	operands = append(operands, "", "", "")
	kind, known := map[string]chroniclev1.RefKind{"pr": refs.PullRequest, "mr": refs.PullRequest, "issue": refs.Issue}[operands[0]]
	verb, target := operands[1], operands[2]
	if !known || verb == "list" || verb == "status" {
		return
	}
	worked := call.GetOutcome() == succeeded
	if verb == "create" {
		target = ""
	}
	ref := d.subject(kind, target, c.Value("-R", "--repo"), output)
	// Without a number, these commands are about the pull request of the branch that is checked out.
	unnamed := (len(c.Args) == 2 || strings.HasPrefix(c.Args[min(2, len(c.Args)-1)], "-")) && !slices.Contains(c.Args, ref.GetValue())
	if unnamed && kind == refs.PullRequest && verb != "create" && c.Dir == "" && c.Value("-R", "--repo") == "" {
		ref.Branch = d.turn.GetBranch()
	}
	switch existing := alreadyOpen.FindStringSubmatch(output); {
	case verb == "create" && existing != nil:
		ref.Branch = existing[1]
		d.sighted(ref, open)
	case !worked:
	case verb == "create":
		ref.Made, ref.Title = true, c.Value("--title", "-t")
		if kind == refs.PullRequest {
			d.opened(call, ref, c.Value("--head", "-H", "--source-branch"), c.Has("--draft") || c.Program == "gh" && c.Has("-d"))
		}
	case kind == refs.Issue:
	case verb == "merge" && !c.Has("--auto", "--disable-auto") && !strings.Contains(output, "merge queue"):
		d.merged(call, ref)
	case verb == "ready" || verb == "reopen":
		d.sighted(ref, open)
	case verb == "close":
		d.sighted(ref, closed)
	}
	if worked && verb == "view" {
		d.view(ref, output)
	}
	if ref.GetValue() != "" {
		d.refs.Add(ref)
	}
}

// subject finds what a command was about: the number or link that it was given, else the one that it printed.
func (d *deriver) subject(kind chroniclev1.RefKind, target, repository, output string) *chroniclev1.Ref {
	ref := &chroniclev1.Ref{Kind: kind, Repository: cmp.Or(repository, d.turn.GetRepository())}
	if target = strings.TrimPrefix(target, "#"); number.FindString(target) == target {
		ref.Value = target
	}
	for _, link := range refs.Links(target + " " + output) {
		if link.GetKind() == kind && (ref.GetValue() == "" || ref.GetValue() == link.GetValue()) {
			return link
		}
	}
	if m := reported.FindStringSubmatch(output); m != nil && (ref.GetValue() == "" || ref.GetValue() == m[2]) {
		ref.Repository, ref.Value, ref.Title = cmp.Or(m[1], ref.GetRepository()), m[2], m[3]
	}
	return ref
}

func (d *deriver) opened(call *chroniclev1.ToolCall, ref *chroniclev1.Ref, head string, isDraft bool) {
	addAction(call, chroniclev1.Action_ACTION_OPEN_PULL_REQUEST)
	ref.Made, ref.Branch = true, cmp.Or(head, d.turn.GetBranch())
	if d.sighted(ref, open); isDraft {
		ref.State = draft
	}
}

func (d *deriver) merged(call *chroniclev1.ToolCall, ref *chroniclev1.Ref) {
	addAction(call, chroniclev1.Action_ACTION_MERGE_PULL_REQUEST)
	d.sighted(ref, merged)
	ref.Made, ref.CloseTime = true, ref.GetStateTime()
}

// view reads a pull request or issue as gh prints it, or as JSON from gh or GitHub's MCP server.
func (d *deriver) view(ref *chroniclev1.Ref, output string) {
	fields := map[string]string{}
	if strings.HasPrefix(output, "{") {
		for _, name := range []string{"title", "state", "number", "merged", "draft", "isDraft", "headRefName", "head.ref"} {
			fields[name] = gjson.Get(output, name).String()
		}
	}
	for _, m := range viewed.FindAllStringSubmatch(output, 4) {
		fields[m[1]] = m[2]
	}
	ref.Value = cmp.Or(ref.GetValue(), number.FindString(fields["number"]))
	ref.Title = cmp.Or(fields["title"], ref.GetTitle())
	if ref.GetKind() != refs.PullRequest {
		return
	}
	ref.Branch = cmp.Or(fields["headRefName"], fields["head.ref"], ref.GetBranch())
	switch state := states[strings.ToLower(fields["state"])]; {
	case fields["merged"] == "true":
		d.sighted(ref, merged)
	case state == open && (fields["draft"] == "true" || fields["isDraft"] == "true"):
		d.sighted(ref, draft)
	default:
		d.sighted(ref, state)
	}
}
