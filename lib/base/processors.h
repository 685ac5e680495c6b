// How many processors this process may use.
#pragma once

// By its affinity alone, which takes one system call.
unsigned processors_allowed(void);
// And by the quotas of its cgroups, which is how a container is given its share.
unsigned processors_available(void);
