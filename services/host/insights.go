package host

import "github.com/chronicle/chronicle/services/insights"

func (n *node) registerInsights() error {
	service, err := insights.New(insights.Options{Search: n.services, Redis: n.redis, Now: n.now, Log: n.log})
	if err != nil {
		return err
	}
	service.Register(n.servers)
	return nil
}
