package exclusion

import (
	"path"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Describe adds to a session's description every place that one of its copies names. It may repeat some.
func Describe(session *chroniclev1.SessionCopies, c *chroniclev1.Copy) {
	session.Repositories = append(append(session.Repositories, c.GetSession().GetRepository()), c.GetRepositories()...)
	session.Repositories = append(session.Repositories, NotedRepositories(c)...)
	session.Folders = append(append(session.Folders, c.GetSession().GetCwd(), c.GetRoot()), c.GetFolders()...)
}

// NotedRepositories lists the repositories that an annotation says the session's work went to.
func NotedRepositories(c *chroniclev1.Copy) (repositories []string) {
	for _, note := range c.GetNotes() {
		repositories = append(repositories, note.GetRepository())
		for _, ref := range note.GetRefs() {
			if ref.GetMade() && ref.GetKind() == chroniclev1.RefKind_REF_KIND_COMMIT {
				repositories = append(repositories, ref.GetRepository())
			}
		}
	}
	return repositories
}

// FoldersOf returns the folders of a session's files. It is for sessions whose reader listed no
// folders, and takes a relative path to start at the working directory.
func FoldersOf(cwd string, files []*chroniclev1.File) (folders []string) {
	for _, file := range files {
		folder := path.Dir(file.GetPath())
		if hasDrive := len(folder) > 1 && folder[1] == ':'; !hasDrive && !path.IsAbs(folder) && !strings.HasPrefix(folder, "~") {
			folder = path.Join(cwd, folder)
		}
		folders = append(folders, folder)
	}
	return folders
}
