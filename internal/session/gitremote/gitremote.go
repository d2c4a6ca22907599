// Package gitremote identifies a repository by its remote, so that clones and worktrees agree.
package gitremote

import (
	"net/url"
	"slices"
	"strings"
)

// A Remote is a repository on a host.
type Remote struct {
	// Host is in lower case, with no user or port.
	Host string
	// Repository is the path on that host: "acme/shop", "group/subgroup/app" or "org/project/repo".
	Repository string
}

const azureHost = "dev.azure.com"

// Parse reads a remote's URL, scp-style ones included. Every way to reach one repository gives the
// same Remote, and credentials are never part of it. It reports false for a local path.
func Parse(remote string) (Remote, bool) {
	host, path := split(strings.TrimSpace(remote))
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	host = strings.ToLower(strings.ToValidUTF8(host, "\ufffd"))
	path = strings.TrimSuffix(strings.Trim(strings.ToValidUTF8(path, "\ufffd"), "/"), ".git")

	switch {
	case host == "ssh.github.com":
		host = "github.com"
	case host == "altssh.gitlab.com":
		host = "gitlab.com"
	case host == "ssh."+azureHost, host == "vs-ssh.visualstudio.com":
		host, path = azureHost, strings.TrimPrefix(path, "v3/")
	case strings.HasSuffix(host, ".visualstudio.com"):
		organization := strings.TrimSuffix(host, ".visualstudio.com")
		host, path = azureHost, organization+"/"+strings.TrimPrefix(path, "DefaultCollection/")
	}
	if project, name, ok := strings.Cut(path, "/_git/"); ok {
		if host == azureHost && !strings.Contains(project, "/") { // a project's namesake may leave it out
			project += "/" + name
		}
		path = project + "/" + name
	}
	// Some tools put a host before a local remote such as ".".
	isLocal := slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool { return part == "." || part == ".." })
	if host == "" || path == "" || isLocal || strings.ContainsAny(host, " \\") {
		return Remote{}, false
	}
	return Remote{Host: host, Repository: path}, true
}

// split is done by hand because net/url rejects scp-style remotes and passwords that are not escaped.
func split(remote string) (host, path string) {
	scheme, rest, isURL := strings.Cut(remote, "://")
	if !isURL {
		if strings.HasPrefix(remote, "/") || strings.HasPrefix(remote, ".") {
			return "", ""
		}
		host, path, _ = strings.Cut(remote[strings.LastIndexByte(remote, '@')+1:], ":")
		if len(host) < 2 || strings.Contains(host, "/") { // a drive letter or a relative path
			return "", ""
		}
		return host, path
	}
	if strings.EqualFold(scheme, "file") {
		return "", ""
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	host, path, _ = strings.Cut(rest, "/")
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		host = host[:port]
	}
	return host, path
}
