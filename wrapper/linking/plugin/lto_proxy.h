/* What the wrapper tells its linker plugin. */
#ifndef ICC_WRAPPER_LINKING_PLUGIN_LTO_PROXY_H
#define ICC_WRAPPER_LINKING_PLUGIN_LTO_PROXY_H

#define PROXY_PLUGIN_OPTION "icc-plugin=" /* the path of LLVMgold.so */
#define PROXY_OBJECT_OPTION "icc-object=" /* an object to add; may be repeated */

#endif
