// The headers that most of the readers' tests need, which the build parses once for all of them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/base/precompiled.h"
