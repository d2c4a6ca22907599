package refs

import (
	"regexp"
	"strings"
	"sync"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// link matches the addresses that GitHub, GitLab, Azure DevOps, Bitbucket and Gitea give these
// things, on any host.
var link = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^https?://(?:[^/@\s]+@)?([a-z0-9.-]+(?::\d+)?)/((?:[\w.%-]+/){2,8}?)(?:-/)?` +
		`(?:(pulls?|merge_requests|pullrequest|pull-requests)/(\d{1,9})|issues/(\d{1,9})|commits?/([0-9a-f]{7,64}))\b`)
})

const longestLink = 512

// Links returns the pull requests, issues and commits that text links to.
func Links(text string) []*chroniclev1.Ref {
	var found []*chroniclev1.Ref
	for at := 0; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return found
		}
		at += i + len("://")
		window := text[max(0, at-len("https://")):min(len(text), at+longestLink)]
		if !strings.HasPrefix(strings.ToLower(window[:1]), "h") {
			window = window[1:] // http is a letter shorter
		}
		if m := link().FindStringSubmatch(window); m != nil {
			found = append(found, fromLink(m))
		}
	}
}

func fromLink(m []string) *chroniclev1.Ref {
	ref := &chroniclev1.Ref{Host: strings.ToLower(m[1]), Repository: strings.TrimSuffix(m[2], "/")}
	ref.Repository = strings.Replace(ref.Repository, "/_git/", "/", 1)
	// Links into GitHub's API name the same repositories.
	if rest, ok := strings.CutPrefix(ref.Repository, "api/v3/repos/"); ok {
		ref.Repository = rest
	} else if host, ok := strings.CutPrefix(ref.Host, "api."); ok {
		ref.Host, ref.Repository = host, strings.TrimPrefix(ref.Repository, "repos/")
	}
	ref.Host = strings.TrimPrefix(ref.Host, "www.")
	switch {
	case m[4] != "":
		ref.Kind, ref.Value = PullRequest, m[4]
	case m[5] != "":
		ref.Kind, ref.Value = Issue, m[5]
	default:
		ref.Kind, ref.Value = Commit, strings.ToLower(m[6])
	}
	return ref
}

var addressable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9.-]+(:\d+)? [\w.%-]+(/[\w.%-]+)+ [0-9a-f]+$`)
})

// URL returns the address of a reference's web page, or "" if its host is unknown. The address
// has no character that means anything in Markdown, HTML or a shell.
func URL(ref *chroniclev1.Ref) string {
	host, repository := ref.GetHost(), ref.GetRepository()
	if !addressable().MatchString(host + " " + repository + " " + ref.GetValue()) {
		return ""
	}
	pages := map[chroniclev1.RefKind]string{PullRequest: "pull", Issue: "issues", Commit: "commit"}
	switch {
	case strings.Contains(host, "gitlab"):
		repository += "/-"
		pages[PullRequest] = "merge_requests"
	case host == "dev.azure.com":
		name := strings.LastIndex(repository, "/")
		repository = repository[:name] + "/_git" + repository[name:]
		pages[PullRequest] = "pullrequest"
	case host == "bitbucket.org":
		pages[PullRequest], pages[Commit] = "pull-requests", "commits"
	}
	return "https://" + host + "/" + repository + "/" + pages[ref.GetKind()] + "/" + ref.GetValue()
}
