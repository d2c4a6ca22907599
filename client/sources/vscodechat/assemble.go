package vscodechat

import (
	"errors"

	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// Once changes have added maxGrowth bytes to a value, only small ones are still applied to it.
const (
	maxGrowth   = 32 << 20
	smallChange = 4 << 10
	errTooLarge = logfile.Damage("the request has grown by more than 32 MiB")
)

// assemble returns a value as its last mutation left it. It is valid until the next call. depth is the
// length of the value's path. Damage is reported and passed over.
func (o *outline) assemble(h history, depth int, damaged func(line int, cause string)) (*node, error) {
	tolerate := func(at logfile.Span, err error) error {
		if damage, ok := errors.AsType[logfile.Damage](asDamage(err)); ok {
			damaged(at.Line, damage.Error())
			return nil
		}
		return err
	}

	var n *node
	if h.base.Size > 0 {
		var err error
		if n, err = o.loadBase(h.base); tolerate(h.base, err) != nil {
			return nil, err
		}
	}
	var m mutation
	base, growth, unmeasured := n.size(), 0, 0
	for _, at := range h.changes {
		if unmeasured > maxGrowth/8 {
			growth, unmeasured = n.size()-base, 0
		}
		var err error = errTooLarge
		if growth <= maxGrowth || at.Size <= smallChange && growth <= 2*maxGrowth {
			unmeasured += int(at.Size)
			if err = o.loadMutation(at, &m); err == nil {
				n, err = n.apply(&m, m.path[min(depth, len(m.path)):])
			}
		}
		if tolerate(at, err) != nil {
			return nil, err
		}
	}
	return n, nil
}

func (o *outline) loadBase(at logfile.Span) (*node, error) {
	text, err := o.file.Load(at)
	if err != nil {
		return nil, err
	}
	v, err := rawjson.Parse(text)
	if err != nil {
		return nil, err
	}
	return &node{raw: v}, nil
}

func (o *outline) loadMutation(at logfile.Span, m *mutation) error {
	text, err := o.file.Copy(at)
	if err != nil {
		return err
	}
	var s rawjson.Scanner
	s.Reset(text)
	m.decode(&s)
	return s.Err()
}
