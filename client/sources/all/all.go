// Package all lists the sources. Adding an agent takes its package and one line here.
package all

import (
	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/copilotcli"
	"github.com/chronicle/chronicle/client/sources/vscodechat"
)

// Sources returns every source, in the order in which they are asked to recognise a file.
func Sources() []sources.Source {
	return []sources.Source{
		copilotcli.Source{},
		vscodechat.Source{},
	}
}
