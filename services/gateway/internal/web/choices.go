package web

import "slices"

// choices are links that each set one parameter of the page.
type choices struct {
	Label   string
	Options []option
}

type option struct {
	Name, URL string
	Chosen    bool
}

// Choices takes a parameter's values and their names in turn. The empty value is the default.
func (v *visit) Choices(label, parameter string, pairs ...string) choices {
	c := choices{Label: label}
	for pair := range slices.Chunk(pairs, 2) {
		c.Options = append(c.Options, option{pair[1], v.With(v.Path, parameter, pair[0]), v.get(parameter) == pair[0]})
	}
	return c
}
