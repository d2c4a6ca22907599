package facts

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/refs"
)

var sha = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// githubCall reads a call of GitHub's MCP server, whose tools each agent prefixes in its own way.
func (d *deriver) githubCall(call *chroniclev1.ToolCall) {
	name := strings.ToLower(call.GetName())
	if !strings.Contains(name, "github") {
		return
	}
	arguments, output := gjson.Parse(call.GetEvidence().GetArguments()), call.GetEvidence().GetOutput()
	argument := func(name string) string { return arguments.Get(name).String() }
	repository := d.turn.GetRepository()
	if argument("owner") != "" && argument("repo") != "" {
		repository = argument("owner") + "/" + argument("repo")
	}
	worked := call.GetOutcome() == succeeded
	is := func(tool string) bool { return worked && strings.HasSuffix(name, tool) }

	ref := &chroniclev1.Ref{Repository: repository}
	switch pull := number.FindString(cmp.Or(argument("pullNumber"), argument("pull_number"))); {
	case is("create_pull_request"):
		ref = d.created(refs.PullRequest, repository, argument("title"), output)
		d.opened(call, ref, argument("head"), argument("draft") == "true")
	case is("create_issue") || is("issue_write") && argument("method") == "create":
		ref = d.created(refs.Issue, repository, argument("title"), output)
	case is("push_files") || is("create_or_update_file") || is("delete_file"):
		addAction(call, chroniclev1.Action_ACTION_COMMIT)
		addAction(call, chroniclev1.Action_ACTION_PUSH)
		ref.Kind, ref.Made, ref.Branch = refs.Commit, true, argument("branch")
		ref.Value = sha.FindString(cmp.Or(gjson.Get(output, "commit.sha").String(), gjson.Get(output, "object.sha").String()))
		ref.Title, _, _ = strings.Cut(argument("message"), "\n")
	case pull != "":
		ref.Kind, ref.Value = refs.PullRequest, pull
		if is("merge_pull_request") && gjson.Get(output, "merged").Type != gjson.False {
			d.merged(call, ref)
		}
	case argument("issue_number") != "":
		ref.Kind, ref.Value = refs.Issue, number.FindString(argument("issue_number"))
	case strings.HasSuffix(name, "commit"):
		ref.Kind, ref.Value = refs.Commit, sha.FindString(argument("sha"))
		ref.Title, _, _ = strings.Cut(gjson.Get(output, "commit.message").String(), "\n")
	}
	if ref.GetValue() == "" {
		return
	}
	if worked && !ref.GetMade() && gjson.Get(output, "number").String() == ref.GetValue() {
		d.view(ref, output)
	}
	d.refs.Add(ref)
}

// created finds a new pull request or issue in a result, which has its link, its number or both.
func (d *deriver) created(kind chroniclev1.RefKind, repository, title, output string) *chroniclev1.Ref {
	ref := d.subject(kind, number.FindString(gjson.Get(output, "number").String()), repository, cmp.Or(gjson.Get(output, "html_url").String(), output))
	ref.Made, ref.Title = true, title
	return ref
}
